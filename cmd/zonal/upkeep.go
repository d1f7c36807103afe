package main

import (
	"github.com/spf13/cobra"

	"github.com/zonalsearch/zonal"
)

func upkeepCommands() []*cobra.Command {
	return []*cobra.Command{{
		Use:     "compact INDEX",
		Short:   "Merge an index into one segment",
		Long:    "Compact merges an index into one segment, which is the smallest and the quickest to search.\nIt is optional: every write merges as needed.",
		Example: "  zonal compact shop.zonal",
		Args:    arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return writing(args[0], func(ix *zonal.Index) error { return ix.Compact(cmd.Context()) })
		},
	}}
}
