// Package weights holds the scoring formulas and their upper bounds. It takes
// plain numbers, and knows nothing of how they are stored.
package weights

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A Model is a family of formulas.
type Model string

// The models.
const (
	// Blend mixes weighted zone scoring with the TF-IDF cosine of each zone.
	Blend Model = "blend"
	// BM25F saturates the weighted, length-normalised sum of a term's zones.
	BM25F Model = "bm25f"
	// Classic takes the whole record as one TF-IDF vector, and scores every match.
	Classic Model = "classic"
)

// A TF is a way to weigh a term's frequency.
type TF string

// The frequency weights.
const (
	TFLog       TF = "log"       // 1 + ln tf
	TFRaw       TF = "raw"       // tf
	TFRelative  TF = "relative"  // tf / length
	TFAugmented TF = "augmented" // 0.5 + 0.5 · tf / greatest tf
	TFBoolean   TF = "boolean"   // 1
)

// An IDF is a way to weigh a term's rarity.
type IDF string

// The rarity weights.
const (
	IDFDefault IDF = "default" // ln((N + 1) / df)
	IDFNone    IDF = "none"    // 1
	IDFPlain   IDF = "plain"   // ln(N / df)
	IDFShifted IDF = "shifted" // ln(N / (df + 1)), which can be negative
)

// A Similarity is a way to compare the vectors of a query and a record.
type Similarity string

// The similarities.
const (
	Cosine     Similarity = "cosine"      // with idf on the query's side
	TrueCosine Similarity = "true-cosine" // with idf on both sides
	Euclidean  Similarity = "euclidean"   // 1 / (1 + the distance between TrueCosine's unit vectors)
	Sum        Similarity = "sum"         // of the record's tf · idf over the query's terms
)

// Defaults of a [Ranking].
const (
	DefaultBlend      = 0.25
	DefaultSaturation = 1.2
	DefaultLengthNorm = 0.75
)

// A Ranking says how to score. What it leaves out comes from the index's
// schema, or else is the default.
type Ranking struct {
	Model Model `json:"model,omitempty"`
	// Weights overrides the weights of some zones.
	Weights map[string]float64 `json:"weights,omitempty"`
	// Blend is λ: 1 scores zones alone, 0 the cosine alone.
	Blend *float64 `json:"blend,omitempty"`
	// Saturation is BM25F's k1, and LengthNorms its b for some zones.
	Saturation  *float64           `json:"saturation,omitempty"`
	LengthNorms map[string]float64 `json:"length_norms,omitempty"`
	// Rerank is how many of a text's best hits lend their terms to its score. That
	// takes a second search, and changes the order but never what matches.
	Rerank *int `json:"rerank,omitempty"`
	// Setting any of these three chooses the Classic model.
	TF         TF         `json:"tf,omitempty"`
	IDF        IDF        `json:"idf,omitempty"`
	Similarity Similarity `json:"similarity,omitempty"`
}

// Formula checks the ranking and fills in its defaults, those of base first.
func (r *Ranking) Formula(base Ranking) (Formula, error) {
	if r.TF != "" || r.IDF != "" || r.Similarity != "" {
		if base.Model = Classic; r.Model != "" && r.Model != Classic {
			return Formula{}, errors.New("tf, idf and similarity belong to the classic model")
		}
	}
	f := Formula{
		Blend: DefaultBlend, Saturation: DefaultSaturation,
		TF: cmp.Or(r.TF, TFLog), IDF: cmp.Or(r.IDF, IDFDefault), Similarity: cmp.Or(r.Similarity, Cosine),
	}
	model := cmp.Or(r.Model, base.Model, Blend)
	f.Saturates, f.WholeRecord = model == BM25F, model == Classic
	if blend := cmp.Or(r.Blend, base.Blend); blend != nil {
		f.Blend = *blend
	}
	if saturation := cmp.Or(r.Saturation, base.Saturation); saturation != nil {
		f.Saturation = *saturation
	}
	err := cmp.Or(
		oneOf("model", model, Blend, BM25F, Classic),
		oneOf("tf", f.TF, TFLog, TFRaw, TFRelative, TFAugmented, TFBoolean),
		oneOf("idf", f.IDF, IDFDefault, IDFNone, IDFPlain, IDFShifted),
		oneOf("similarity", f.Similarity, Cosine, TrueCosine, Euclidean, Sum),
		upTo("blend", f.Blend, 1), upTo("saturation", f.Saturation, math.MaxFloat32))
	for zone, weight := range r.Weights {
		err = cmp.Or(err, upTo("the weight of "+zone, weight, math.MaxFloat32))
	}
	for zone, norm := range r.LengthNorms {
		err = cmp.Or(err, upTo("the length norm of "+zone, norm, 1))
	}
	return f, err
}

func oneOf[T ~string](setting string, value T, allowed ...T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("unknown %s %q; choose from %v", setting, value, slices.Clone(allowed))
}

func upTo(setting string, value, most float64) error {
	switch {
	case value >= 0 && value <= most:
		return nil
	case most == 1:
		return fmt.Errorf("%s must lie between 0 and 1, not %v", setting, value)
	}
	return fmt.Errorf("%s must be a number of 0 or more, not %v", setting, value)
}
