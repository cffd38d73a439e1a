package bench

import (
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/icmd"
)

// The times are CPU seconds of go test -c with an empty build cache.
func BenchmarkColdBuild(b *testing.B) {
	build := func(suite string) float64 {
		dir := b.TempDir()
		built := icmd.RunCmd(icmd.Command("go", "test", "-c", "-vet=off", "-o", filepath.Join(dir, "suite.test"), suite),
			icmd.WithEnv(append(os.Environ(), "GOCACHE="+dir)...)).Assert(b, icmd.Success)
		return (built.Cmd.ProcessState.UserTime() + built.Cmd.ProcessState.SystemTime()).Seconds()
	}
	var ours, bare float64
	for b.Loop() {
		ours += build("../../../examples/localapp")
		bare += build("./testdata/bare")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours/float64(b.N), "cpu-s-ours")
	b.ReportMetric(bare/float64(b.N), "cpu-s-bare")
	b.ReportMetric(ours/bare, "times-as-long")
}
