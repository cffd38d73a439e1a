// Package widgets holds tests only. They work pages built from real component
// libraries; make test-widgets builds those and runs them.
package widgets
