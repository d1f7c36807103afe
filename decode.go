package zonal

import "fmt"

// Decode unmarshals the record of each hit into a T.
func Decode[T any](hits []Hit) ([]T, error) {
	values := make([]T, len(hits))
	for i, hit := range hits {
		if err := hit.Decode(&values[i]); err != nil {
			return nil, fmt.Errorf("record %q: %w", hit.ID, err)
		}
	}
	return values, nil
}
