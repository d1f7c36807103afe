package main

import (
	"fmt"
	"os"
	"path/filepath"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/zonalsearch/zonal/loaders"
)

// badRecords is what a load does with the records that it cannot take.
type badRecords struct {
	skip  bool
	path  string
	file  *os.File
	count int
}

type savedRecord struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
	Input  string `json:"input,omitempty"`
	Bytes  []byte `json:"input_base64,omitempty"` // for input that is not text
}

func (b *badRecords) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&b.skip, "skip-bad", false, "go on past bad records, and count them")
	cmd.Flags().StringVar(&b.path, "save-bad", "", "like --skip-bad, and write them with their reasons to `FILE` as JSON Lines")
}

// start returns the load's SkipBad function. Args are the index and the files to load.
func (b *badRecords) start(cmd *cobra.Command, args []string) (skip func(*loaders.Error) error, err error) {
	if b.path != "" {
		for _, input := range append([]string{loadingFlag(cmd, "schema")}, args[1:]...) {
			if sameFile(b.path, input) {
				return nil, fmt.Errorf("--save-bad would overwrite the input %s", input)
			}
		}
		if sameFile(filepath.Dir(b.path), args[0]) {
			return nil, fmt.Errorf("--save-bad must name a file outside the index %s", args[0])
		}
		if b.file, err = os.Create(b.path); err != nil {
			return nil, err
		}
	} else if !b.skip {
		return nil, nil
	}
	return func(bad *loaders.Error) error { return b.add(cmd, bad) }, nil
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	if b == "-" {
		second, secondErr = os.Stdin.Stat()
	}
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func (b *badRecords) add(cmd *cobra.Command, bad *loaders.Error) error {
	const shown = 5
	if b.count++; b.count <= shown {
		remark(cmd, "skipped %v", bad)
	} else if b.count == shown+1 && b.file == nil {
		remark(cmd, "skipped more; --save-bad FILE lists them all")
	}
	if b.file == nil {
		return nil
	}
	saved := savedRecord{File: bad.At.File, Line: bad.At.Line, Reason: bad.Err.Error(), Bytes: bad.Input}
	if utf8.Valid(bad.Input) {
		saved.Input, saved.Bytes = string(bad.Input), nil
	}
	return printJSON(b.file, saved)
}

func (b *badRecords) close() error {
	if b.file == nil {
		return nil
	}
	return b.file.Close()
}
