package cli_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/examples/need"
)

func TestCLI(t *testing.T) {
	needPrograms(t)
	RegisterFailHandler(Fail)
	RunSpecs(t, "Command-line programs")
}

func needPrograms(t *testing.T) {
	need.Sandbox(t)
	need.Programs(t, "nano", "git")
}
