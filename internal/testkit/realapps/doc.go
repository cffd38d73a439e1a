// Package realapps measures the explorer on apps that know nothing of this library,
// and on releases of them with bugs that were since fixed. Its tests need the build
// tag realapps; make test-real-apps and make test-real-bugs run them.
//
// HUMANISH_TEST_ACTIONS replaces the explorer's budget, HUMANISH_TEST_RUNS repeats
// each exploration of an app, and HUMANISH_TEST_STEPS prints every step. What the
// tests install, and their runs, are kept in .tools/real-apps.
package realapps
