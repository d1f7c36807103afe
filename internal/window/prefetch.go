package window

import "unsafe"

// Prefetch asks the processor to bring b into its cache, and does not wait.
func Prefetch(b []byte) { prefetch(unsafe.SliceData(b), len(b)) }
