// Package realmodel has a small open model, served on loopback, shop through
// the Responses, Messages and Chat Completions APIs. Its test is slow and needs
// a download, so it runs only with "make test-model".
package realmodel
