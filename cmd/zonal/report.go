package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/zones"
)

func addReportFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("json", false, "print the report as JSON")
}

func wantsJSON(cmd *cobra.Command) bool {
	wanted, err := cmd.Flags().GetBool("json")
	return err == nil && wanted
}

// printReport says what a load, patch or delete did.
func printReport(cmd *cobra.Command, ix *zonal.Index, r zonal.Report) error {
	if wantsJSON(cmd) {
		return printJSON(cmd.OutOrStdout(), r)
	}
	total, err := ix.Len()
	if err != nil {
		return err
	}
	var counts []string
	for _, c := range []struct {
		n             int
		what, command string
	}{{r.Added, "added", "load"}, {r.Replaced, "replaced", "load"}, {r.Patched, "patched", "patch"}, {r.Deleted, "deleted", "delete"}, {r.Skipped, "skipped", ""}} {
		if c.n > 0 || c.command == cmd.Name() {
			counts = append(counts, fmt.Sprint(c.n, " ", c.what))
		}
	}
	lines := []string{fmt.Sprintf("%s; the index holds %s", strings.Join(counts, ", "), counted(total, "record"))}
	if cmd.Name() == "load" && r.Added+r.Replaced > 0 {
		lines = append(append(lines, fmt.Sprintf("%-8s %s", "id", idSource(r))), fieldLines(r)...)
	}
	for _, note := range reportNotes(r) {
		lines = append(lines, "note: "+note)
	}
	for _, line := range lines {
		if err := printLine(cmd.OutOrStdout(), "%s", line); err != nil {
			return err
		}
	}
	return nil
}

func idSource(r zonal.Report) string {
	switch {
	case r.Numbered:
		return "none found, so the records are numbered from 1; --id FIELD names one"
	case r.IDField == "":
		return "given beside each record"
	}
	return r.IDField
}

const mostListed = 12

func fieldLines(r zonal.Report) (lines []string) {
	names := map[zones.Type][]string{}
	for _, f := range r.Fields {
		names[f.Type] = append(names[f.Type], f.Name)
	}
	for _, t := range []zones.Type{zones.Text, zones.Keyword, zones.Number, zones.Date, zones.Bool, zones.Geo, zones.Stored} {
		if len(names[t]) > 0 {
			lines = append(lines, fmt.Sprintf("%-8s %s", t, strings.Join(shortened(names[t]), ", ")))
		}
	}
	return lines
}

func reportNotes(r zonal.Report) []string {
	notes := r.Notes
	for _, f := range r.Fields {
		if f.Others > 0 {
			notes = append(notes, fmt.Sprintf("%s field %q has %s of another type, kept as text", f.Type, f.Name, counted(f.Others, "value")))
		}
	}
	return shortened(notes)
}

func shortened(list []string) []string {
	if len(list) <= mostListed {
		return list
	}
	return append(list[:mostListed:mostListed], fmt.Sprintf("and %d more", len(list)-mostListed))
}
