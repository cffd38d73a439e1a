package shop_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

func TestShop(t *testing.T) {
	testenv.Browser(t)
	RegisterFailHandler(Fail)
	RunSpecs(t, "Shop")
}
