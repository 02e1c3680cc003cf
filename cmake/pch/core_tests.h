#include "core.h"

#include <QTest>
