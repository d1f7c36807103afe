package main

import (
	"encoding"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const unlimited = -1

// arguments checks the number of a command's arguments, and shows its usage if that is wrong.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("an argument is missing\nusage: %s", cmd.UseLine())
		case most != unlimited && len(args) > most:
			return fmt.Errorf("unexpected argument %q; put quotes around one that holds spaces\nusage: %s", args[most], cmd.UseLine())
		}
		return nil
	}
}

// takesDashes annotates a command whose arguments, such as the query -red, may start with a dash.
var takesDashes = map[string]string{"dashes": "arguments"}

// protectDashes moves the arguments of a command that takesDashes behind "--".
// A flag's name after one dash stays, to be refused as a slip.
func protectDashes(root *cobra.Command, args []string) []string {
	if len(args) == 0 {
		return args
	}
	cmd, _, err := root.Find(args[:1])
	if err != nil || cmd.Annotations["dashes"] == "" {
		return args
	}
	flags, plain := []string{args[0]}, []string{"--"}
	for i := 1; i < len(args); i++ {
		arg := args[i]
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		flag := cmd.Flags().Lookup(name)
		switch {
		case arg == "--":
			return slices.Concat(flags, plain, args[i+1:])
		case !strings.HasPrefix(arg, "-"), flag == nil && !strings.HasPrefix(arg, "--") && name != "h" && name != "help":
			plain = append(plain, arg)
		case flag == nil || flag.NoOptDefVal != "" || hasValue:
			flags = append(flags, arg)
		case i+1 == len(args):
			return append(flags, arg) // the parser reports the missing value
		default:
			flags, i = append(flags, arg, args[i+1]), i+1
		}
	}
	return append(flags, plain...)
}

func explainFlagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() != "" {
		return fmt.Errorf("%w\nflags start with two dashes; put -- before an argument that starts with one", err)
	}
	return fmt.Errorf("%w\nsee '%s --help'", err, cmd.CommandPath())
}

// A flagValue is a flag that hands each of its values to a function.
type flagValue struct {
	placeholder string
	set         func(string) error
}

func (v flagValue) String() string        { return "" }
func (v flagValue) Type() string          { return v.placeholder }
func (v flagValue) Set(text string) error { return v.set(text) }

func textFlag(placeholder string, to encoding.TextUnmarshaler) flagValue {
	return flagValue{placeholder, func(text string) error { return to.UnmarshalText([]byte(text)) }}
}

// pairFlag reads NAME=VALUE.
func pairFlag(placeholder string, set func(name, value string) error) flagValue {
	return flagValue{placeholder, func(text string) error {
		name, value, ok := strings.Cut(text, "=")
		if !ok || name == "" {
			return fmt.Errorf("write %s", placeholder)
		}
		return set(name, value)
	}}
}

func optionalNumberFlag(to **float64) flagValue {
	return flagValue{"X", func(text string) (err error) {
		*to = new(float64)
		**to, err = parseFloat(text)
		return err
	}}
}

func zoneNumbersFlag(placeholder string, to *map[string]float64) flagValue {
	return pairFlag(placeholder, func(zone, text string) (err error) {
		if *to == nil {
			*to = map[string]float64{}
		}
		(*to)[zone], err = parseFloat(text)
		return err
	})
}

func parseFloat(text string) (float64, error) {
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	return x, nil
}
