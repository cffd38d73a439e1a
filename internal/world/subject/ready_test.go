package subject_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/world/subject"
)

func TestAnAppWithACertificateOfItsOwnBecomesReady(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	assert.NilError(t, subject.AwaitReady(t.Context(), server.URL, nil, nil, time.Minute))
}
