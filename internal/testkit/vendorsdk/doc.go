// Package vendorsdk holds our Messages and Chat Completions clients, and their
// mocks, to the vendors' own SDKs. It is a module of its own, so that no user
// downloads or compiles those. Run it with "make test-vendor-sdks".
package vendorsdk
