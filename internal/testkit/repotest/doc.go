// Package repotest holds the tests of the repository as a whole: which way
// imports run, that the public API is as listed, and that the docs are true to
// the code.
package repotest
