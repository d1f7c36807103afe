package query

import "github.com/zonalsearch/zonal/index"

func (s *search) highlights(segment *index.Segment, doc uint32) []Highlight { return nil }
