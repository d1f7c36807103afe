package zones

import (
	"fmt"
	"strings"
)

var defaultIDs = []string{"id", "_id"}

// IsDefaultID reports whether a field of this name is the id when no schema names one.
func IsDefaultID(name string) bool {
	return strings.EqualFold(name, defaultIDs[0]) || strings.EqualFold(name, defaultIDs[1])
}

// FindID returns the value of the id field called name in any letter case, or
// without a name that of "id", else "_id". Its Path is nil when there is none.
func FindID(values []Value, name string) (Value, error) {
	if name == "" {
		id, err := FindID(values, defaultIDs[0])
		if id.Path != nil || err != nil {
			return id, err
		}
		name = defaultIDs[1]
	}
	var id Value
	for _, v := range values {
		switch {
		case len(v.Path.Name) != len(name) || !strings.EqualFold(v.Path.Name, name):
		case v.Path == id.Path:
			return Value{}, fmt.Errorf("field %q: a record has one id, not several", name)
		case id.Path == nil || v.Path.Name == name:
			id = v
		}
	}
	switch {
	case id.Kind == KindObject || id.Kind == KindBool:
		return Value{}, fmt.Errorf("field %q: an id is a string or a number", name)
	case len(id.Text) > MaxIDBytes:
		return Value{}, fmt.Errorf("field %q: an id holds at most %d bytes", name, MaxIDBytes)
	}
	return id, nil
}
