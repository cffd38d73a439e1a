// Package bare_test is a Ginkgo suite without labs, whose build time is the yardstick.
package bare_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestBare(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Bare")
}
