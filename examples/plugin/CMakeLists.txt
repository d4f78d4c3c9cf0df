cmake_minimum_required(VERSION 3.25)
project(Median LANGUAGES CXX)

find_package(Kindred REQUIRED)
kindred_plugin(median median.cpp)
