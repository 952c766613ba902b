package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// toscaTerminal asks the user questions.
type toscaTerminal struct {
	ctx context.Context
	in  *os.File
	out io.Writer
}

// toscaTerminalOf returns nil unless a person can answer.
func toscaTerminalOf(cmd *cobra.Command) *toscaTerminal {
	if in, isFile := cmd.InOrStdin().(*os.File); isFile && term.IsTerminal(int(in.Fd())) {
		return &toscaTerminal{cmd.Context(), in, cmd.ErrOrStderr()}
	}
	return nil
}

// Input reads a line, or gives up at Ctrl-C.
func (t *toscaTerminal) Input(question string, secret bool) (string, error) {
	fmt.Fprintf(t.out, "%s: ", strings.TrimSuffix(question, "."))
	fd := int(t.in.Fd())
	if before, err := term.GetState(fd); err == nil {
		defer func() { _ = term.Restore(fd, before) }()
	}
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		if secret {
			var typed []byte
			typed, err = term.ReadPassword(fd)
			line = string(typed)
			fmt.Fprintln(t.out)
		} else {
			line, err = bufio.NewReader(t.in).ReadString('\n') // a terminal gives one line at a time
		}
		done <- err
	}()
	select {
	case err := <-done:
		return strings.TrimRight(line, "\r\n"), err
	case <-t.ctx.Done():
		return "", t.ctx.Err()
	}
}

// Choose asks until it gets the number of an option.
func (t *toscaTerminal) Choose(question string, options []string) (int, error) {
	fmt.Fprintln(t.out, question)
	for i, option := range options {
		fmt.Fprintf(t.out, "  %d. %s\n", i+1, option)
	}
	for {
		answer, err := t.Input(fmt.Sprintf("Number, 1 to %d", len(options)), false)
		if number, _ := strconv.Atoi(strings.TrimSpace(answer)); err != nil || number >= 1 && number <= len(options) {
			return number - 1, err
		}
	}
}

func (t *toscaTerminal) confirm(question string) bool {
	answer, err := t.Input(question+" [y/N]", false)
	answer = strings.ToLower(strings.TrimSpace(answer))
	return err == nil && (answer == "y" || answer == "yes")
}
