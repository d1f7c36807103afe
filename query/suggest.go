package query

import (
	"context"
	"errors"

	"github.com/zonalsearch/zonal/index"
)

// Suggest returns up to limit completions of text, in words that records hold.
func Suggest(ctx context.Context, snapshot *index.Snapshot, text string, limit int) ([]string, error) {
	return nil, errors.ErrUnsupported
}
