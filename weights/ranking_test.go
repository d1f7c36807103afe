package weights_test

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/zonalsearch/zonal/weights"
)

func TestARankingFallsBackOnItsBaseAndThenTheDefaults(t *testing.T) {
	base := weights.Ranking{Model: weights.BM25F, Saturation: new(2.0)}
	for _, test := range []struct {
		ranking weights.Ranking
		want    weights.Formula
	}{
		{weights.Ranking{}, weights.Formula{Saturates: true, Blend: 0.25, Saturation: 2, TF: weights.TFLog}},
		{weights.Ranking{Model: weights.Blend, Blend: new(0.0)}, weights.Formula{Saturation: 2, TF: weights.TFLog}},
		{weights.Ranking{TF: weights.TFRaw}, weights.Formula{WholeRecord: true, Blend: 0.25, Saturation: 2, TF: weights.TFRaw}},
	} {
		got, err := test.ranking.Formula(base)
		test.want.IDF, test.want.Similarity = weights.IDFDefault, weights.Cosine
		if diff := cmp.Diff(test.want, got); err != nil || diff != "" {
			t.Errorf("%+v: %v\n%s", test.ranking, err, diff)
		}
	}
}

func TestABadRankingIsRefusedByName(t *testing.T) {
	for want, ranking := range map[string]weights.Ranking{
		`unknown model "bm26"`:             {Model: "bm26"},
		`unknown tf "x"`:                   {TF: "x"},
		`unknown idf "x"`:                  {IDF: "x"},
		`unknown similarity "x"`:           {Similarity: "x"},
		"belong to the classic model":      {Model: weights.BM25F, TF: weights.TFRaw},
		"blend must lie between 0 and 1":   {Blend: new(math.NaN())},
		"saturation must be a number":      {Saturation: new(math.Inf(1))},
		"weight of title must be a number": {Weights: map[string]float64{"title": -1}},
		"length norm of body must lie":     {LengthNorms: map[string]float64{"body": 1.5}},
	} {
		if _, err := ranking.Formula(weights.Ranking{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
