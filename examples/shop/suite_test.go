package shop_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/examples/need"
)

func TestShop(t *testing.T) {
	need.Browser(t)
	RegisterFailHandler(Fail)
	RunSpecs(t, "Shop")
}
