"""Reading the resources out of the listings that dxc, clang and llc print."""

from bindscope.compiler.tools.listings import listed_registers, listed_variables

DXIL = b"""\
; Early                             texture     f32          2d      T9             t9     1
; Resource Bindings:
;
; Name                                 Type  Format         Dim      ID      HLSL Bind  Count
; ------------------------------ ---------- ------- ----------- ------- -------------- ------
; $Globals                          cbuffer      NA          NA     CB0            cb2     1
; Linear                            sampler      NA          NA      S0      s3,space1     2\r
; All                               texture     f32          2d      T0     t10,space4unbounded
; Far                                   UAV  struct     r/w+cnt     U12u1000000,space70     1
;                                       SRV     f32         buf      T1             t0     1
"""
SPIRV = rb"""
OpName %7 "a \"b\""
OpName %8 "Four"
OpDecorate %7 DescriptorSet 1
OpDecorate %7 Binding 2
OpDecorate %8 DescriptorSet 0
OpDecorate %8 Binding 3
OpDecorate %9 DescriptorSet 0
OpDecorate %9 Binding 4
OpDecorate %10 DescriptorSet 0
OpDecorate %10 Binding 5
%1 = OpTypeSampler
%2 = OpConstant %20 4
%3 = OpConstant %20 4294967295
%4 = OpTypeArray %1 %2
%5 = OpTypeArray %1 %3
%6 = OpTypeRuntimeArray %1
%11 = OpTypePointer UniformConstant %1
%14 = OpTypePointer UniformConstant %4
%15 = OpTypePointer UniformConstant %5
%16 = OpTypePointer UniformConstant %6
%7 = OpVariable %11 UniformConstant
%8 = OpVariable %14 UniformConstant
%9 = OpVariable %15 UniformConstant
%10 = OpVariable %16 UniformConstant
"""


def test_the_table_of_a_dxil_listing():
    assert [(name, str(register)) for name, register in listed_registers(DXIL)] == [
        ("$Globals", "b2"),
        ("Linear", "s3-s4 space1"),
        ("All", "t10+ space4"),
        ("Far", "u1000000 space70"),
        ("", "t0"),
    ]


def test_the_variables_of_a_spirv_listing():
    expected = {('a "b"', 1, 2, 1), ("Four", 0, 3, 4), ("", 0, 4, 0), ("", 0, 5, 0)}
    assert listed_variables(SPIRV) == expected
