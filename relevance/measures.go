package relevance

import (
	"maps"
	"slices"

	"github.com/zonalsearch/zonal/weights"
)

// Measures are those of one ranking, or their means. Each lies between 0 and 1.
type Measures struct {
	// NDCG, Precision and Recall look at the first K hits. In trec_eval they are
	// ndcg_cut, P and recall.
	NDCG      float64 `json:"ndcg"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	// MAP and MRR look at every hit. In trec_eval they are map and recip_rank.
	MAP float64 `json:"map"`
	MRR float64 `json:"mrr"`
}

// Measure judges a ranking of distinct record ids by one query's grades, with a
// cut-off of k.
func Measure(ranking []string, grades map[string]int, k int) (m Measures) {
	ideal := idealGrades(grades)
	if len(ideal) == 0 || k < 1 {
		return m
	}
	ranked := make([]int, len(ranking))
	var found, foundByK, precisions float64
	for i, id := range ranking {
		if ranked[i] = grades[id]; ranked[i] < 1 {
			continue
		}
		if found++; found == 1 {
			m.MRR = 1 / float64(i+1)
		}
		if precisions += found / float64(i+1); i < k {
			foundByK = found
		}
	}
	m.NDCG = weights.DCG(first(k, ranked)) / weights.DCG(first(k, ideal))
	m.Precision, m.Recall, m.MAP = foundByK/float64(k), foundByK/float64(len(ideal)), precisions/float64(len(ideal))
	return m
}

// idealGrades returns the grades of the relevant records, best first.
func idealGrades(grades map[string]int) []int {
	ideal := slices.DeleteFunc(slices.Sorted(maps.Values(grades)), func(grade int) bool { return grade < 1 })
	slices.Reverse(ideal)
	return ideal
}

func first[T any](n int, list []T) []T { return list[:min(n, len(list))] }

func mean(outcomes []Outcome) (m Measures) {
	for _, o := range outcomes {
		m = Measures{m.NDCG + o.NDCG, m.Precision + o.Precision, m.Recall + o.Recall, m.MAP + o.MAP, m.MRR + o.MRR}
	}
	n := float64(len(outcomes))
	return Measures{m.NDCG / n, m.Precision / n, m.Recall / n, m.MAP / n, m.MRR / n}
}
