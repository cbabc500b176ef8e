from function_reference import PAGE, reference


def test_the_page_of_functions_is_current(spark):
    assert PAGE.read_text() == reference(spark), "run tests/function_reference.py"
