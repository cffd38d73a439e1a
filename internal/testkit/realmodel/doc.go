// Package realmodel has a small open model, served on loopback, shop through
// openai-tools. Its test is slow and needs a download, so it runs only with
// "make test-model".
package realmodel
