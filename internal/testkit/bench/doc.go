// Package bench holds the benchmarks that time whole labs.
package bench
