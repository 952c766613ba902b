package cli

import "github.com/spf13/cobra"

var constructors []func() *cobra.Command

func register(constructor func() *cobra.Command) { constructors = append(constructors, constructor) }

func commands() []*cobra.Command {
	var all []*cobra.Command
	for _, construct := range constructors {
		all = append(all, construct())
	}
	return all
}
