import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer

from daywise.scoring.text.tf_idf import tf_idf


@pytest.mark.parametrize("sublinear", [False, True])
@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_it_agrees_with_scikit_learn_in_the_precision_given(sublinear, precision):
    counts = np.random.default_rng(0).poisson(0.4, (20, 30)).astype(precision)
    counts[3] = counts[:, 7] = 0
    ours = tf_idf(csr_array(counts), sublinear=sublinear)
    theirs = TfidfTransformer(sublinear_tf=sublinear).fit_transform(counts)
    assert ours.dtype == precision
    np.testing.assert_allclose(ours.toarray(), theirs.toarray(), rtol=10 * np.finfo(precision).eps)
