package query

import (
	"cmp"
	"math"
	"slices"
)

// A demand is a required clause, while drops are being decided.
type demand struct {
	clause, holders int
	node            *node
}

// findDrops returns the clauses to give up so that some record within a
// condition holds the rest. If no record holds any, nothing is given up.
func (d *draft) findDrops(within *node) (dropped []int) {
	if len(d.clauses) < 2 || d.exists(d.allOf(within, d.allClauses())) {
		return nil
	}
	var live []demand
	for i, c := range d.clauses {
		if d.isRequired(c) {
			n := d.matching(c)
			if holders := d.count(d.allOf(within, n), math.MaxInt); holders > 0 {
				live = append(live, demand{i, holders, n})
			}
		}
	}
	if len(live) == 0 {
		return nil
	}
	kept := d.mostDemands(within, live)
	for i, c := range d.clauses {
		if d.isRequired(c) && !slices.Contains(kept, i) {
			dropped = append(dropped, i)
		}
	}
	return dropped
}

// mostDemands returns as many clauses as one record holds. A long text, for
// which that search is too costly, keeps its rarest words that go together.
func (d *draft) mostDemands(within *node, demands []demand) (kept []int) {
	const longText = 12
	slices.Reverse(demands) // ties keep the later word
	slices.SortStableFunc(demands, func(a, b demand) int { return cmp.Compare(a.holders, b.holders) })
	most := 0
	if len(demands) <= longText {
		for most = len(demands); most > 1 && !d.exists(d.allOf(within, d.someOf(most, demands))); most-- {
		}
		// The odd word out is more often a rare one than a common one.
		slices.SortStableFunc(demands, func(a, b demand) int { return cmp.Compare(b.holders, a.holders) })
	}
	if most == 1 {
		return []int{d.head(demands)}
	}
	for i, next := range demands {
		with := d.allOf(within, next.node)
		if d.exists(d.allOf(with, d.someOf(most-len(kept)-1, demands[i+1:]))) {
			within, kept = with, append(kept, next.clause)
		}
	}
	return kept
}

func (d *draft) someOf(amount int, demands []demand) *node {
	switch {
	case amount <= 0:
		return everything
	case amount > len(demands):
		return noRecord
	}
	nodes := make([]*node, len(demands))
	for i := range demands {
		nodes[i] = demands[i].node
	}
	return d.atLeast(amount, nodes...)
}

// head returns the clause most likely to name the thing wanted: the last plain
// word before any stop word, as "case" is in "red case for laptops".
func (d *draft) head(demands []demand) int {
	head := -1
	for i, c := range d.clauses {
		s := &d.slots[c.from]
		if s.role == roleStop && head >= 0 {
			break
		}
		if slices.ContainsFunc(demands, func(n demand) bool { return n.clause == i }) && (head < 0 || !isDigit(s.word[0])) {
			head = i
		}
	}
	return head
}
