package pages

import (
	"net/http"
	"strconv"
)

const rowsPerSheet = 100

// A sheet is as much of a long table as one page shows.
type sheet[Row any] struct {
	Rows            []Row
	First, Last, Of int    // rows, from 1
	Before, After   string // links to the sheets on either side, if there are any
}

func sheetOf[Row any](rows []Row, r *http.Request) sheet[Row] {
	number, _ := strconv.Atoi(r.FormValue("page")) // Anything but a number means the first page.
	sheets := (len(rows) + rowsPerSheet - 1) / rowsPerSheet
	number = max(1, min(number, sheets))
	from, to := (number-1)*rowsPerSheet, min(number*rowsPerSheet, len(rows))
	s := sheet[Row]{Rows: rows[from:to], First: from + 1, Last: to, Of: len(rows)}
	if number > 1 {
		s.Before = linkToSheet(r, number-1)
	}
	if number < sheets {
		s.After = linkToSheet(r, number+1)
	}
	return s
}

// linkToSheet keeps the request's other parameters, such as a search.
func linkToSheet(r *http.Request, number int) string {
	parameters := r.URL.Query()
	parameters.Set("page", strconv.Itoa(number))
	return "?" + parameters.Encode()
}
