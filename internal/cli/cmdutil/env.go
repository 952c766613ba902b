// Package cmdutil is what the commands of nubes share: streams, the connection, progress, prompts, tables, JSON and
// exit codes. It lies apart from the root command so that the root can import the command groups.
package cmdutil

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"terraform.local/nubes/internal/deck"
)

// Env is the surroundings of one command line. Results go to Stdout; progress, questions and notes go to Stderr.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Connection returns the settings for the cloud's API.
func (*Env) Connection() deck.Config { return deck.ConfigFromEnv() }

// Client returns a client for the cloud's API, or says which setting is wrong.
func (e *Env) Client() (*deck.Client, error) { return deck.New(e.Connection()) }

// Notef prints a line for the user that is no part of the result.
func (e *Env) Notef(format string, args ...any) {
	fmt.Fprintln(e.Stderr, Printable(fmt.Sprintf(format, args...)))
}

// PrintJSON prints a result as indented JSON.
func (e *Env) PrintJSON(value any) error {
	encoder := json.NewEncoder(e.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// PrintTable prints a result in aligned columns. A row stays one line, whatever its cells hold.
func (e *Env) PrintTable(header []string, rows [][]string) error {
	table := tabwriter.NewWriter(e.Stdout, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{header}, rows...) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = strings.Map(blankControl, cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

// Printable keeps a text of the platform from steering the terminal. Line ends and tabs stay.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return r
		}
		return blankControl(r)
	}, text)
}

func blankControl(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}
