package scan

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"terraform.local/nubes/internal/textfile"
)

// AliasColumn is the heading under which --list names, and --ids reads, the alias that --each gave a provider.
const AliasColumn = "provider_alias"

// idRow is one row of an --ids file.
type idRow struct {
	line         int
	typeName, id string
	// alias is that of the one provider configuration to ask, if the file says so.
	alias string
}

// columns say where the rows of an --ids file keep what. The separator ' ' stands for any blank space.
type columns struct {
	separator rune
	typeName  int
	id        int
	// alias is counted from 1, and 0 if there is no such column.
	alias int
	// named is the number of columns under a heading, or 0 if there is none.
	named int
}

var (
	typeHeading = regexp.MustCompile(`(?i)^((resource|terraform|tf)[ _-]?)?type([ _-]?name)?$|^resource$`)
	idHeadings  = []*regexp.Regexp{
		regexp.MustCompile(`(?i)^import[ _-]?id$`),
		regexp.MustCompile(`(?i)^((resource|object)[ _-]?)?(id|identifier)$`),
	}
	typeLike = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)+$`)
	// A spreadsheet shows a long number as 1.23457E+11, and saves what it shows.
	roundedNumber = regexp.MustCompile(`^\d[.,]\d+E\+\d+$`)
)

func readIDs(path string) ([]idRow, error) {
	const maxMiB = 16
	content, err := textfile.Read(path, maxMiB)
	if err != nil {
		return nil, fmt.Errorf("--ids: %w", err)
	}
	if bytes.ContainsRune(content, 0) {
		return nil, fmt.Errorf("%s is not a text file; save it as CSV UTF-8", path)
	}
	rows, err := parseIDs(string(content))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rows, nil
}

func parseIDs(content string) ([]idRow, error) {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content), "\n")
	start, layout, found := findColumns(lines)
	if !found {
		return nil, errors.New("no row holds a resource type and an import ID, separated by a comma, a semicolon, a tab or spaces")
	}
	records, err := splitRecords(lines, start, layout.separator)
	if err != nil {
		return nil, err
	}
	var rows []idRow
	for _, r := range records {
		if _, repeated := headingColumns(r.cells); repeated {
			continue
		}
		row := idRow{line: r.line, typeName: strings.ToLower(r.cell(layout.typeName)), id: r.cell(layout.id)}
		if layout.alias > 0 {
			row.alias = r.cell(layout.alias - 1)
		}
		switch {
		case row.typeName == "" || row.id == "":
			return nil, fmt.Errorf("line %d needs both a resource type and an import ID", r.line)
		case len(r.cells) > max(layout.named, layout.id+1):
			return nil, fmt.Errorf("line %d has more columns than expected: put an ID that contains %q in double quotes, "+
				"or name all columns in a first row such as type,id,note", r.line, layout.separator)
		case strings.ContainsRune(row.id, utf8.RuneError):
			return nil, fmt.Errorf("line %d is not UTF-8; save the file as CSV UTF-8", r.line)
		case roundedNumber.MatchString(row.id):
			return nil, fmt.Errorf("line %d: a spreadsheet has rounded the ID to %s; format the column as text and enter it again", r.line, row.id)
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		return nil, errors.New("there are no rows under the heading")
	}
	return rows, nil
}

// findColumns passes over any title and returns the index of the heading, or else of the first row of data.
func findColumns(lines []string) (start int, layout columns, found bool) {
	var headless *columns
	for i, line := range lines {
		for _, separator := range "\t;,| " {
			records, _ := splitRecords([]string{line}, 0, separator)
			if len(records) == 0 {
				continue
			}
			cells := records[0].cells
			if layout, ok := headingColumns(cells); ok {
				layout.separator = separator
				return i, layout, true
			}
			first := slices.IndexFunc(cells, func(cell string) bool { return cell != "" })
			if headless == nil && typeLike.MatchString(cells[first]) {
				start, headless = i, &columns{separator: separator, typeName: first, id: first + 1}
			}
		}
		// A title of one word can look like a type, so a heading may still follow it; but not a whole row.
		if headless != nil && strings.ContainsAny(strings.Trim(line, "\t;,| "), "\t;,| ") {
			break
		}
	}
	if headless == nil {
		return 0, columns{}, false
	}
	return start, *headless, true
}

func headingColumns(cells []string) (columns, bool) {
	layout := columns{typeName: slices.IndexFunc(cells, typeHeading.MatchString), alias: slices.Index(cells, AliasColumn) + 1, named: len(cells)}
	for _, heading := range idHeadings {
		if layout.id = slices.IndexFunc(cells, heading.MatchString); layout.id >= 0 {
			break
		}
	}
	return layout, layout.typeName >= 0 && layout.id >= 0
}

// record is a row that is neither blank nor a comment. Its last cell is not empty.
type record struct {
	line  int
	cells []string
}

func (r record) cell(i int) string {
	if i >= len(r.cells) {
		return ""
	}
	return r.cells[i]
}

func splitRecords(lines []string, start int, separator rune) ([]record, error) {
	var records []record
	add := func(line int, cells []string) {
		for i, cell := range cells {
			cells[i] = strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if len(cells) > 0 && !strings.HasPrefix(cells[0], "#") {
			records = append(records, record{line: start + line, cells: cells})
		}
	}
	if separator == ' ' {
		for i, line := range lines[start:] {
			if fields := strings.Fields(line); len(fields) > 0 {
				_, id, _ := strings.Cut(line, fields[0])
				if id = strings.TrimSpace(id); len(id) > 1 && id[0] == '"' && id[len(id)-1] == '"' {
					id = id[1 : len(id)-1]
				}
				add(i+1, []string{fields[0], id})
			}
		}
		return records, nil
	}
	reader := csv.NewReader(strings.NewReader(strings.Join(lines[start:], "\n")))
	reader.Comma, reader.Comment, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, '#', -1, separator != '\t'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return records, nil
		}
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf(`line %d: %w; put a cell that contains " in quotes, and double each " in it`, start+malformed.StartLine, malformed.Err)
		}
		line, _ := reader.FieldPos(0)
		add(line, cells)
	}
}
