// Command zonal loads, searches and serves indexes of structured records.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := rootCommand().ExecuteContext(ctx)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "zonal:", err)
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{Use: "zonal", Short: "Search structured records", SilenceErrors: true, SilenceUsage: true}
	root.AddCommand(rankingCommands()...)
	root.AddCommand(serverCommands()...)
	return root
}
