package main

import "github.com/spf13/cobra"

func rankingCommands() []*cobra.Command { return nil }
