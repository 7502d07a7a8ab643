"""A call finds the definition that DXC 1.9 finds, wherever that is declared."""

import pytest
from hlsl import compute, outline, used

# Each row has declarations, an expression, and the buffers that the expression reads.
OUTSIDE_THEIR_SCOPE = [
    ("template <class T> struct S { T get(); }; template <class T> T S<T>::get() { return A[0]; } static S<uint> s;", "s.get()", "A"),
    (
        "template <class R, uint N> struct S { R pick(R a, R b); };"
        "template <class Q, uint M> Q S<Q, M>::pick(Q a, Q b) { if (M == 1) return a; return b; }"
        "static S<Buffer<uint>, 2> s;",
        "s.pick(A, B)[0]",
        "B",
    ),
    (
        "template <class T> struct S { template <uint N> uint get(); };"
        "template <class T> template <uint N> uint S<T>::get() { return N ? A[0] : B[0]; } static S<uint> s;",
        "s.get<1>()",
        "A",
    ),
    (
        "template <class T> struct S { uint get() { return B[0]; } }; template <> struct S<int> { uint get(); };"
        "uint S<int>::get() { return A[0]; } static S<int> s;",
        "s.get()",
        "A",
    ),
    (
        "template <class T, uint N> struct S { uint get() { return B[0]; } }; template <class T> struct S<T, 2> { uint get(); };"
        "template <class U> uint S<U, 2>::get() { return A[0]; } static S<int, 2> s;",
        "s.get()",
        "A",
    ),
    (
        "template <class T> struct S { uint get(); }; template <> uint S<int>::get() { return A[0]; }"
        "template <> uint S<float>::get() { return B[0]; } static S<float> s;",
        "s.get()",
        "B",
    ),
    ("template <class T> struct S { uint get() { return B[0]; } }; template <> uint S<int>::get() { return A[0]; } static S<float> s;", "s.get()", "B"),
    ("template <class T> struct S { T operator[](uint i); }; template <class T> T S<T>::operator[](uint i) { return A[i]; } static S<uint> s;", "s[0]", "A"),
    (
        "template <class T> struct S { struct Inner { uint get(); }; };"
        "template <class T> uint S<T>::Inner::get() { return A[0]; } static S<int>::Inner s;",
        "s.get()",
        "A",
    ),
    ("struct Outer { struct Inner; }; struct Outer::Inner { static uint get() { return A[0]; } };", "Outer::Inner::get()", "A"),
    (
        "namespace n { template <class T> struct Of { static uint get() { return B[0]; } }; }"
        "template <> struct n::Of<int> { static uint get() { return A[0]; } };",
        "n::Of<int>::get()",
        "A",
    ),
]  # fmt: skip
TWO_NAMESPACES = "namespace n { uint f(uint x) { return A[x]; } } namespace m { uint f(float2 x) { return B[0]; } }"
IN_NAMESPACE = "namespace n { struct S { uint x; }; uint f(S s) { return A[s.x]; } }"
IN_OTHER_NAMESPACES = [
    ("namespace n { uint f(uint x) { return A[x]; } } using namespace n; uint f(float2 x) { return B[0]; }", "f(tid.x)", "A"),
    (f"{TWO_NAMESPACES} using namespace m; using namespace n;", "f(tid.x)", "A"),
    (f"{TWO_NAMESPACES} namespace both {{ using namespace m; using namespace n; }}", "both::f(tid.x)", "A"),
    (f"{TWO_NAMESPACES} namespace m {{ using namespace n; }}", "m::f(tid.x)", "B"),
    (f"{IN_NAMESPACE} static n::S s;", "f(s)", "A"),
    (f"{IN_NAMESPACE} struct Derived : n::S {{}}; static Derived s;", "f(s)", "A"),
    (f"{IN_NAMESPACE} uint f(uint x) {{ return B[x]; }} static n::S s;", "f(s)", "A"),
    (f"{IN_NAMESPACE} uint f(n::S s) {{ return B[0]; }} static n::S s;", "::f(s)", "B"),
]  # fmt: skip


def shader(declarations, expression):
    return compute(
        f"Buffer<uint> A, B; RWBuffer<uint> Out; {declarations}", f"Out[0] = {expression};"
    )


@pytest.mark.parametrize(
    ("declarations", "expression", "read"), OUTSIDE_THEIR_SCOPE + IN_OTHER_NAMESPACES
)
def test_a_call_reaches_its_definition(declarations, expression, read):
    trace = outline(shader(declarations, expression), "--compiler dxc")
    assert (used(trace), list(trace.program.unread)) == ([*read, "Out"], [])


def test_a_function_of_a_namespace_is_not_found_without_an_argument_from_there():
    trace = outline(shader(IN_NAMESPACE, "f(1)"), "--compiler dxc")
    assert [unread.what for unread in trace.program.unread] == ["f is not declared"]
