package cmdutil

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"
)

// Terminal asks the user questions.
type Terminal struct {
	ctx context.Context
	in  *os.File
	out io.Writer
}

// Terminal returns nil unless a person can answer.
func (e *Env) Terminal(ctx context.Context) *Terminal {
	if in := terminalFile(e.Stdin); in != nil {
		return &Terminal{ctx, in, e.Stderr}
	}
	return nil
}

// terminalFile returns nil unless the stream is a terminal.
func terminalFile(stream any) *os.File {
	if file, isFile := stream.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		return file
	}
	return nil
}

// Input reads a line, or gives up at Ctrl-C.
func (t *Terminal) Input(question string, secret bool) (string, error) {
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
func (t *Terminal) Choose(question string, options []string) (int, error) {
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

// Confirm asks for consent to the changes just shown, and fails without it. The command must offer --yes.
func (e *Env) Confirm(ctx context.Context) error {
	terminal := e.Terminal(ctx)
	if terminal == nil {
		return errors.New("nothing was changed: there is no terminal to ask on, so confirm with --yes")
	}
	answer, err := terminal.Input("Go ahead? [y/N]", false)
	if answer = strings.ToLower(strings.TrimSpace(answer)); err != nil || answer != "y" && answer != "yes" {
		return errors.New("nothing was changed")
	}
	return nil
}
