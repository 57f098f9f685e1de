// Package report shows what is in a store: as text for a terminal, as Markdown, JSON, CSV and
// JUnit XML, and as a static site. It is the program's own part, and its Go names change freely.
//
// The packages below it do the work. Package compare pairs two runs, and package judge holds that
// against a gate's limits. Package history orders runs by ancestry and turns their totals into trends.
// Package overview sets one run against the run before it. Compare, judge and overview also put their
// findings into words and tables, which the terminal and the site share, so that the two cannot disagree.
//
// Packages steps and growth find change points and steep passes. Packages listing, irdiff and changes
// find how the code of functions differs. Packages text, page and chart spell values, print documents
// and draw PNG files, and package publish swaps a new site in. This package lays out the rest.
//
// Two rules hold throughout. A change is computed only over functions that failed on neither side, so
// that a crash is never a win, and that had the same input, unless the user asks to match them by name.
// And names come from users: they are cleaned and escaped, and no path in the site is made of one.
package report
