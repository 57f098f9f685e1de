// Package report shows what is in a store: as text for a terminal, as JSON, and
// as a static site with PNG trends. It is the program's own part, and its Go names change freely.
//
// It is built in layers. Package compare pairs two runs, and package judge holds
// that against a gate's limits. Package history orders runs by ancestry and turns
// their totals into trends, and package overview compares one run with the run
// before it. None knows how it will be shown, so the terminal and the site cannot
// disagree. Packages steps, growth and irdiff find change points, steep passes
// and differences in IR. Package chart draws the PNG files, and this package lays
// out the rest.
//
// Two rules hold throughout. A change is computed only over functions that had
// the same input and failed on neither side, so that a crash is never a win. And
// names come from users: they are cleaned and escaped, and never become paths.
package report
