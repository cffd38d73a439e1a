package cli_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

func TestCLI(t *testing.T) {
	needPrograms(t)
	RegisterFailHandler(Fail)
	RunSpecs(t, "Command-line programs")
}

// needPrograms lets this project's tests pass on a machine with only Go. A suite
// of your own should fail instead, as a lab does by itself.
func needPrograms(t *testing.T) {
	sandboxtest.NeedBubblewrap(t)
	testenv.Program(t, "nano")
	testenv.Program(t, "git")
}
