// Package corpus finds the files that the benchmarks read.
package corpus

import (
	"os"
	"path/filepath"
	"testing"
)

// File returns a file of the folder that ZONAL_CORPUS names, and skips the
// benchmark if it names none.
func File(b *testing.B, name string) string {
	b.Helper()
	folder := os.Getenv("ZONAL_CORPUS")
	if folder == "" {
		b.Skip("set ZONAL_CORPUS to a folder with records.jsonl and queries.jsonl")
	}
	return filepath.Join(folder, name)
}
