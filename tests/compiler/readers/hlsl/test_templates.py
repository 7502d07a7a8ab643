"""The parser understands templates as engines write them."""

import pytest
from hlsl import compute, options, outline, used

from bindscope.compiler.readers.file import InputFile
from bindscope.compiler.readers.hlsl.parse import parse_source

HOLDER = "template <typename R> struct Holder { R held; R Get() { return held; } };\n"


def scope_of(declarations):
    file = InputFile("a.hlsl", compute(declarations, "").encode())
    return parse_source(file, options("--compiler dxc")).unit.scope


@pytest.mark.parametrize(
    ("declarations", "held"),
    [
        ("template <typename T> struct S : Holder<Buffer<T> > {}; S<int> s;", "Buffer<int>"),
        (
            "template <class R, class T> struct Middle : Holder<T> {};"
            " template <class T> struct S : Middle<int, RWBuffer<T>> {}; S<uint> s;",
            "RWBuffer<uint>",
        ),
        ("template <class B> struct S : B {}; S<Holder<Buffer<int> > > s;", "Buffer<int>"),
        (
            "template <class T = float2, class R = Buffer<T>, uint N = (2 > 1), bool = true>"
            " struct S : Holder<R> { using Holder<R>::held; }; S<> s;",
            "Buffer<float2>",
        ),
    ],
)
def test_an_inherited_field_has_the_type_of_the_instance(declarations, held):
    type = scope_of(HOLDER + declarations).lookup("s").type
    assert [(field.name, str(inside)) for field, inside in type.fields()] == [("held", held)]
    assert str(type.field("held")) == held


def test_using_brings_in_a_bases_methods_beside_the_overloads_of_the_struct():
    derived = """template <typename T> struct S : Holder<Buffer<T> > {
        T Get(uint i) { return Get()[i]; }
        using Holder<Buffer<T> >::Get;
        using Holder<Buffer<T> >::operator[];
    };"""
    overloads = scope_of(HOLDER + derived).find(["S", "Get"])
    assert [len(method.parameters) for method in overloads] == [1, 0]
    source = compute(f"{HOLDER}{derived} S<float> s; RWBuffer<float> O;", "O[0] = s.Get(1);")
    assert used(outline(source, "--compiler dxc")) == ["O", "s.held"]


def test_an_alias_template_puts_its_arguments_in_their_places():
    scope = scope_of(
        "template <class A, class B> struct Pair {};"
        " template <class T, class U = uint> using Swapped = Pair<U, Buffer<T> >;"
        " template <class T> using Same = T; typedef float4 Color;"
    )
    color = (scope.lookup("Color"),)
    assert str(scope.lookup("Swapped").with_arguments(color)) == "Pair<uint, Buffer<float4>>"
    assert str(scope.lookup("Same").with_arguments(color)) == "float4"


def test_a_function_keeps_its_defaults_and_what_it_specializes():
    general, special = scope_of(
        "template <class T = int, uint N = 3> T f() { return N; }"
        " template <> uint f<uint, 2>() { return 0; }"
    ).lookup("f")
    assert {name: str(value) for name, value in general.template_defaults.items()} == {
        "T": "int",
        "N": "3",
    }
    assert (general.specializes, list(map(str, special.specializes))) == (None, ["uint", "2"])


@pytest.mark.parametrize(
    ("arguments", "fields"),
    [
        ("float, 1", "float general"),
        ("int, 2", "Texture2D full"),
        ("Buffer<uint>, 7", "RWBuffer<uint> partial"),
        ("Buffer<int>, 3", "uint closest"),
        ("int", "Texture2D full"),
    ],
)
def test_an_instance_has_the_fields_of_the_specialization_that_suits_it(arguments, fields):
    declarations = """
        template <class T, int N = 2> struct S { T general; };
        template <> struct S<int, 2> { Texture2D full; };
        template <class T, int N> struct S<Buffer<T>, N> { RWBuffer<T> partial; };
        template <> struct S<Buffer<int>, 3> { uint closest; };
    """
    type = scope_of(f"{declarations} static S<{arguments}> s;").lookup("s").type
    assert [f"{inside} {field.name}" for field, inside in type.fields()] == [fields]


@pytest.mark.parametrize(
    "declarations",
    [
        "template <class T> struct S { T x; }; template <> struct S<int> : S<int> { S<int> y; };",
        "template <class T> struct S : S<T> { T x; };",
        "template <class B> struct W : B {}; template <class T> struct S : W<S<T> > { T x; };",
    ],
)
def test_a_struct_that_would_hold_itself_gives_no_traceback(declarations):
    assert used(outline(compute(f"{declarations} S<int> s;", ""), "--compiler dxc")) == []
