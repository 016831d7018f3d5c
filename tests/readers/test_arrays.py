import numpy as np
import pandas as pd
import pytest
from readers.support import rows_of
from scipy import sparse

import fca

CROSSES = [[1, 0, 1, 0], [0, 0, 0, 0], [1, 1, 0, 0]]
FORMATS = ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"]


@pytest.mark.parametrize(
    "source",
    [
        CROSSES,
        tuple(tuple(map(bool, row)) for row in CROSSES),
        list(np.array(CROSSES, bool)),
        *(np.array(CROSSES, kind) for kind in (bool, np.uint8, float, object)),
        np.asfortranarray(CROSSES),
        np.ma.masked_equal(CROSSES, 0),
        np.where(CROSSES, 1, np.nan),
        sparse.csr_matrix(CROSSES).todense(),
        sparse.csr_matrix(np.array(CROSSES, bool)),
        *(sparse.csr_array(CROSSES).asformat(name) for name in FORMATS),
    ],
)
def test_marks_are_a_cross_table(source):
    context = fca.read_context(source)
    assert context.attributes == ["0", "1", "2", "3"]
    assert rows_of(context) == {0: ["0", "2"], 1: [], 2: ["0", "1"]}
    assert context.fingerprint == fca.read_context(pd.DataFrame(CROSSES)).fingerprint


def test_stored_zeros_are_no_crosses_and_repeats_count_once():
    matrix = sparse.coo_array(([1, 0, 1, 1], ([1, 0, 1, 0], [1, 0, 1, 1])), (2, 2))
    assert rows_of(fca.read_context(matrix)) == {0: ["1"], 1: ["1"]}
    cancelling = sparse.coo_array(([1, -1, 0.5, 0.5], ([0, 0, 1, 1], [0, 0, 1, 1])), (2, 2))
    assert rows_of(fca.read_context(cancelling)) == {0: [], 1: ["1"]}
    assert (matrix.nnz, cancelling.nnz) == (4, 4)


def test_a_sparse_matrix_that_would_fill_any_memory():
    context = fca.read_context(sparse.coo_array(([1], ([4_999_999], [199_999])), (5_000_000, 200_000)))
    assert (context.shape, context.rows.at(4_999_999).tolist()) == ((5_000_000, 200_000), [199_999])


@pytest.mark.parametrize(
    ("source", "options", "expected"),
    [
        ([["tea", "jam"], [], ["jam", "jam", None]], {}, [["tea", "jam"], [], ["jam"]]),
        ([["tea", "jam"], ["jam", "ham"]], {}, [["tea", "jam"], ["jam", "ham"]]),
        ([{"tea", "jam"}, {"tea"}], {}, [["jam", "tea"], ["tea"]]),
        (np.array([["tea"], ["tea", "jam"]], object), {}, [["tea"], ["tea", "jam"]]),
        ([[7, 9], [9]], {}, [["7", "9"], ["9"]]),
        ([[0, 1], [1, 1]], {"shape": "baskets"}, [["0", "1"], ["1"]]),
        ([["X", "X"], ["", "X"]], {"shape": "cross"}, [["0", "1"], ["1"]]),
        ([], {}, []),
        ([[], []], {}, [[], []]),
    ],
)
def test_lists_of_names_are_baskets(source, options, expected):
    assert list(rows_of(fca.read_context(source, **options)).values()) == expected


VALUES = [[number * 1.5, "abc"[number % 3], number % 2 == 0] for number in range(20)]


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (VALUES, {}),
        (VALUES, {"ignore": ["1"], "columns": {"0": {"scale": "bins", "cuts": [3]}}}),
        (np.array(VALUES, object), {}),
        (np.arange(60).reshape(20, 3) ** 2, {}),
        (np.array([row[1:] for row in VALUES], str), {}),
        (np.array(list(map(tuple, VALUES)), [("x", float), ("y", "U1"), ("z", bool)]), {}),
        ([dict(zip("xyz", row, strict=True)) for row in VALUES], {}),
        ([["red", "S"], ["blue", "S"], ["red", "M"]], {"shape": "many-valued"}),
        ([["ann", "tea"], ["ann", "jam"]], {"shape": "pairs"}),
        (CROSSES, {"ignore": ["3"]}),
    ],
)
def test_other_values_are_read_as_their_dataframe(source, options):
    context, expected = (fca.read_context(each, **options) for each in (source, pd.DataFrame(source)))
    assert context.fingerprint == expected.fingerprint
    assert len(context.attributes) > 1


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ([[1, 0, 1], [0, 1]], {}, "row 1: its length is 2, but that of row 0 is 3"),
        ([[1.5, "a"], [2.5]], {}, "row 1: its length is 1"),
        ([1, 2], {}, "row 0: each row must be a list of values or names; got int"),
        (["tea", "jam"], {}, "row 0: each row must be a list"),
        ([["yes", "yes"], ["red", "no"]], {}, "cannot tell whether these lists are baskets"),
        ([["1", "0"], ["0", "1"]], {}, "cannot tell whether these lists are baskets"),
        ([{"a"}, {"b"}], {"shape": "cross"}, "a set has no columns"),
        (np.ones(3), {}, r"two dimensions.*\(3,\)"),
        (np.ones((2, 2, 2)), {}, "two dimensions"),
        (np.array([[0, "z"], [1, 0]]), {"shape": "cross"}, "'z' is not a mark"),
        (sparse.csr_array([[0, 1], [3, 0]]), {}, "row 1, column 0: .* got 3.*matrix > 0"),
        (sparse.csr_array([[np.nan]]), {}, "got nan"),
        (sparse.csr_array([[1]]), {"shape": "pairs"}, "is a cross table"),
        (sparse.csr_array([[1]]), {"ignore": "0"}, "does not apply to a sparse matrix"),
        (sparse.coo_array((1, 2_000_000)), {}, "more than the limit"),
    ],
)
def test_what_is_malformed_or_in_doubt_is_refused(source, options, message):
    with pytest.raises(fca.InputError, match=message):
        fca.read_context(source, **options)
