package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/zonalsearch/zonal"
)

func rankingCommands() []*cobra.Command {
	return []*cobra.Command{evalCommand(), tuneCommand(), statsCommand()}
}

func addFeedbackFlags(flags *pflag.FlagSet, r *zonal.Request) {
	flags.StringArrayVar(&r.Like, "like", nil, "find records like the one with this `ID`; repeat for more")
	flags.StringArrayVar(&r.Feedback.Relevant, "relevant", nil, "move the query towards the record with this `ID`; repeat for more")
	flags.StringArrayVar(&r.Feedback.Irrelevant, "irrelevant", nil, "move the query away from the record with this `ID`; repeat for more")
	addTopFeedbackFlags(flags, r)
}

func addTopFeedbackFlags(flags *pflag.FlagSet, r *zonal.Request) {
	flags.IntVar(&r.Feedback.Top, "feedback-top", 0, "move the query towards its own `N` best hits")
	flags.IntVar(&r.Feedback.Terms, "feedback-terms", 0, "let feedback add at most `N` terms (default 20)")
}

// A sheet gathers lines whose cells line up in columns.
type sheet struct{ text strings.Builder }

// row adds a line. The format has a tab between cells; strings are made printable.
func (s *sheet) row(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = printable(text)
		}
	}
	fmt.Fprintf(&s.text, format+"\n", args...)
}

func (s *sheet) print(w io.Writer) error {
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(columns, s.text.String()); err != nil {
		return err
	}
	return columns.Flush()
}
