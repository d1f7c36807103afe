package main

import (
	"errors"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/relevance"
)

func tuneCommand() *cobra.Command {
	var options relevance.Options
	var save bool
	cmd := &cobra.Command{
		Use:   "tune INDEX QUERIES QRELS",
		Short: "Fit the ranking to judgements",
		Long: `Tune fits the model, the zone weights, the blend or BM25F's saturation and length norms, and reranking.
The gain that it reports is cross-validated: each query is searched with a ranking fitted without it.
The ranking flags say where to start, but --model and --rerank are kept as given.
` + judgedFilesHelp,
		Example: "  zonal tune shop.zonal queries.jsonl qrels.tsv --match any --save",
		Args:    arguments(3, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
			queries, judgements, err := readJudged(args[1], args[2])
			if err != nil {
				return err
			}
			tune := func(ix *zonal.Index) error {
				tuning, err := relevance.Tune(cmd.Context(), ix, queries, judgements, options)
				if err != nil {
					return err
				}
				remarkOnCoverage(cmd, tuning.Coverage)
				saved := save && tuning.Gains()
				if saved {
					err = ix.SetSchema(cmd.Context(), tuning.Schema())
				}
				return errors.Join(err, printTuning(cmd, tuning, saved && err == nil))
			}
			if save {
				return writing(args[0], tune)
			}
			return reading(cmd, args[0], tune)
		},
	}
	addJudgingFlags(cmd, &options)
	for _, classic := range []string{"tf", "idf", "similarity"} {
		cmd.Flags().Lookup(classic).Hidden = true
	}
	cmd.Flags().BoolVar(&save, "save", false, "make the fitted ranking the index's default, if it gains")
	cmd.Flags().Bool("json", false, "print the result as one JSON object")
	addSchemaFlags(cmd)
	addFileFlags(cmd)
	for _, forFiles := range []string{"schema", "id"} {
		cmd.MarkFlagsMutuallyExclusive("save", forFiles)
	}
	return cmd
}

func printTuning(cmd *cobra.Command, t *relevance.Tuning, saved bool) error {
	if wantsJSON(cmd) {
		return printJSON(cmd.OutOrStdout(), struct {
			*relevance.Tuning
			Saved bool `json:"saved"`
		}{t, saved})
	}
	s, r := new(sheet), t.Ranking
	s.row("queries\t%d", t.Queries)
	s.row("nDCG@%d before\t%.4f", t.K, t.Before)
	s.row("cross-validated\t%.4f", t.After)
	s.row("gain\t%+.4f ± %.4f (standard error)", t.After-t.Before, t.StandardError)
	s.row("\nmodel\t%s", r.Model)
	s.row("rerank\t%d", *r.Rerank)
	if r.Blend != nil {
		s.row("blend\t%g\n\nzone\tweight", *r.Blend)
	} else {
		s.row("saturation\t%g\n\nzone\tweight\tlength norm", *r.Saturation)
	}
	for _, zone := range slices.Sorted(maps.Keys(r.Weights)) {
		if norm, ok := r.LengthNorms[zone]; ok {
			s.row("%s\t%g\t%g", zone, r.Weights[zone], norm)
		} else {
			s.row("%s\t%g", zone, r.Weights[zone])
		}
	}
	switch {
	case saved:
		s.row("\nsaved as the index's default")
	case t.Gains():
		s.row("\nnot saved; --save makes this the index's default")
	default:
		s.row("\nnot saved, since it gains nothing on queries that it has not seen")
	}
	return s.print(cmd.OutOrStdout())
}
