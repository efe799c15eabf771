import type { RouteObject } from 'react-router';
import { analysisRoutes } from './analysis/routes.tsx';
import { Crash, NotFound } from './shell/Lost.tsx';
import { Shell } from './shell/Shell.tsx';

const screens: RouteObject[] = [...analysisRoutes, { path: '*', Component: NotFound }];

export const routes: RouteObject[] = [
  { Component: Shell, children: [{ ErrorBoundary: Crash, children: screens }] },
];
