#include "editor.h"

#include <QtTest>
