"""Mending a table from screen 2, and choosing its sheet."""

import pytest
from workbooks import workbook


@pytest.fixture
def table(fl):
    rows = [f'{n},{"n/a" if n % 20 == 3 else n * 1.5},"1,{n:03}.5",{n:05}, a ' for n in range(60)]
    return fl.write("a.csv", "\n".join(["id,weight,price,zip,note", ",kg,EUR,,", *rows]))


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
def test_each_warning_goes_when_its_option_is_set(term, table, size):
    term.start(table, size=size).see("--skip-rows 1", "!2").keys("2").see("weight string")
    term.keys("j").see("> weight")
    term.keys("a").type("skip-rows\r1\r").see("1/60", "!2")
    term.keys("F Tab").see("> n/a 3").keys("n").see("weight float64 3", "!1")
    term.keys("a").type("thousands\r,\r").see("price float64", without=["!1"])
    term.keys("!").see("From before the source was read this way", "`kg`").keys("Escape")
    term.keys("u").see("price string", "!1")


def test_a_type_is_chosen_and_a_wrong_one_taken_back(term, table):
    term.start(table, "--skip-rows", 1).see("1/60").keys("2").see("zip string").keys("j j j t")
    term.see("Read zip as", "every cell fits (now)").keys("Enter").see("zip int64")
    term.keys("j t").see("Read note as").keys("Enter").see("` a ` is not an int", "t type")
    term.keys("t").type("found\r").see("note string", "zip int64")
    term.keys("C").see("copied")
    assert "--type zip=int" in term.clipboard() and "note=" not in term.clipboard()


def test_nulls_are_listed_and_trimming_is_switched(fl, term):
    fl.write("a.csv", 'n,m\n 1 ,"2,5"\nx,3\ny,4\n')
    term.start("a.csv", "--null", "x", "--null", "y").see("1/3").keys("2").see("n string 2")
    term.keys("n").see("--null A,B: x,y").keys("Enter a").type("trim\r").see("n int64 2")
    term.keys("a").type("decimal\rcomma\r").see("--decimal takes one character")
    term.keys("u a").type("decimal\r,\r").see("m float64")


def test_a_sheet_is_chosen(fl, term):
    fl.write("a.xlsx", workbook({"Notes": [], "Sales": [["shop"], ["Leeds"]], "Costs": [["tax"]]}))
    term.start("a.xlsx").see("the first sheet, `Notes`").keys("S").see("Notes sheet (now)")
    term.type("Sales\r").see("Leeds", "1/1", without=["!2"]).keys("S").see("Sales sheet (now)")


def test_a_source_of_one_sheet_offers_none(fl, term):
    term.start(fl.write("a.xlsx", workbook([["shop"], ["Leeds"]]))).see("Leeds")
    term.keys("!").see("there has been no warning").keys("S").see("no other split, subset or sheet")
