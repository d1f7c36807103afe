package zonal

import (
	"context"

	"github.com/zonalsearch/zonal/index"
	"github.com/zonalsearch/zonal/query"
	"github.com/zonalsearch/zonal/weights"
)

// RecordVector returns the TF-IDF vector of all the zones of a record, or an
// error that wraps [ErrNotFound]. To find records like it, use a request's Like.
func (ix *Index) RecordVector(ctx context.Context, id string) (weights.Vector, error) {
	return read(ix, func(s *index.Snapshot) (weights.Vector, error) { return query.RecordVector(ctx, s, id) })
}

// TextVector returns the TF-IDF vector of the words of a query or any other text.
func (ix *Index) TextVector(ctx context.Context, text string) (weights.Vector, error) {
	return read(ix, func(s *index.Snapshot) (weights.Vector, error) { return query.TextVector(ctx, s, text) })
}
