package browser

import (
	"net/url"
	"testing"

	"github.com/chromedp/cdproto/network"
	"gotest.tools/v3/assert"
)

func TestOnlyReadsLeaveLoopback(t *testing.T) {
	a := &avoidance{remote: true}
	for request, blocked := range map[[2]string]bool{
		{"POST", "https://api.example.test/charge"}: true, {"DELETE", "http://example.test:8080/1"}: true,
		{"GET", "https://cdn.example.test/app.js"}: false, {"POST", "http://127.0.0.1:3000/save"}: false, {"PUT", "http://localhost/1"}: false,
	} {
		u, err := url.Parse(request[1])
		assert.NilError(t, err)
		assert.Equal(t, a.blocks(request[0], u, network.ResourceTypeFetch), blocked, request)
	}
}
