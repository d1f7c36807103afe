// Package slab hands out short-lived values from reusable memory, so that a
// search allocates next to nothing.
package slab

// A Slab hands out zeroed values of one type. The zero value is ready for use.
type Slab[T any] struct{ free []T }

// Make returns n values, which last until Reset.
func (s *Slab[T]) Make(n int) []T {
	if cap(s.free)-len(s.free) < n {
		s.free = make([]T, 0, max(2*cap(s.free), 2*n, 8))
	}
	start := len(s.free)
	s.free = s.free[:start+n]
	return s.free[start : start+n : start+n]
}

// New returns a copy of v.
func (s *Slab[T]) New(v T) *T {
	p := &s.Make(1)[0]
	*p = v
	return p
}

// Copy returns a copy of values.
func (s *Slab[T]) Copy(values ...T) []T {
	c := s.Make(len(values))
	copy(c, values)
	return c
}

// Reset takes back every value.
func (s *Slab[T]) Reset() {
	clear(s.free)
	s.free = s.free[:0]
}
